/**
 * The backend for a browser's WebGPU, or Dawn in Node.
 * @module webgpu
 */
/// <reference types="@webgpu/types" />
export { type WebGpuObject, webgpu, webgpuOn } from './backend.ts';
