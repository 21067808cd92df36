/** What the tests of every package need to know of the run. */

/** The flags with which a child process runs the packages from their sources. */
export const FROM_SOURCE = ['--conditions=lockstep-source', '--import=tsx'];

/** Whether LOCKSTEP_REQUIRE names the backend or program, whose tests must then fail rather than skip. */
export const isRequired = (name) => (process.env.LOCKSTEP_REQUIRE ?? '').split(',').includes(name);
