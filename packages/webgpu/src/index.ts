/// <reference types="@webgpu/types" />
export { webgpu, webgpuOn } from './backend.ts';
