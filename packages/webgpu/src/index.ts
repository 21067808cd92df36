/// <reference types="@webgpu/types" />
export { webgpu } from './backend.ts';
