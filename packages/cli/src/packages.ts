/** The packages that a user may have left out. */

export const notInstalled = (name: string): string => `@lockstep-gpu/${name} is not installed`;
export const installCommand = (name: string): string => `npm install @lockstep-gpu/${name}`;

export function ifInstalled<Module>(name: string, loading: Promise<Module>): Promise<Module> {
  return loading.catch((error: NodeJS.ErrnoException) => {
    const isAbsent = error.code === 'ERR_MODULE_NOT_FOUND' && error.message.includes(`'@lockstep-gpu/${name}'`);
    throw isAbsent ? new Error(`${notInstalled(name)}; add it with \`${installCommand(name)}\``) : error;
  });
}
