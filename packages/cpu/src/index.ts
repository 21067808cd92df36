export { cpu, createCpu } from './backend.ts';
