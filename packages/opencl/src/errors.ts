import { threadsIn } from '@lockstep-gpu/compiler';
import { LimitError } from '@lockstep-gpu/core';
import { driverError, type NativeFailure, type NativeProgram, outOfMemory } from '@lockstep-gpu/native';

/** The statuses that a correct program can meet. */
const STATUS_NAMES: Readonly<Record<number, string>> = {
  [-1]: 'CL_DEVICE_NOT_FOUND',
  [-2]: 'CL_DEVICE_NOT_AVAILABLE',
  [-3]: 'CL_COMPILER_NOT_AVAILABLE',
  [-4]: 'CL_MEM_OBJECT_ALLOCATION_FAILURE',
  [-5]: 'CL_OUT_OF_RESOURCES',
  [-6]: 'CL_OUT_OF_HOST_MEMORY',
  [-11]: 'CL_BUILD_PROGRAM_FAILURE',
  [-14]: 'CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST',
  [-36]: 'CL_INVALID_COMMAND_QUEUE',
  [-51]: 'CL_INVALID_ARG_SIZE',
  [-54]: 'CL_INVALID_WORK_GROUP_SIZE',
  [-61]: 'CL_INVALID_BUFFER_SIZE',
  [-1001]: 'CL_PLATFORM_NOT_FOUND_KHR',
  [-9999]: "NVIDIA's status for an illegal access",
};

export function explain(failure: NativeFailure, program?: NativeProgram): Error {
  const status = STATUS_NAMES[failure.code] ?? `OpenCL error ${failure.code}`;
  const isLaunch = failure.call === 'clEnqueueNDRangeKernel';
  if (program?.groupSize && isLaunch && /WORK_GROUP_SIZE|RESOURCES/.test(status)) {
    const threads = threadsIn(program.groupSize);
    if (failure.amount > 0 && threads > failure.amount) {
      const what = `the group size of kernel ${JSON.stringify(program.name)}`;
      return new LimitError(what, threads, 'limit for that kernel', failure.amount);
    }
  }
  const bytes = isLaunch ? 0 : failure.amount;
  if (/ALLOCATION|MEMORY/.test(status) || (bytes > 0 && /RESOURCES|BUFFER_SIZE/.test(status))) {
    return outOfMemory({ ...failure, amount: bytes }, status, program);
  }
  return driverError(failure, status, program);
}
