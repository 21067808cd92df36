/** Copies of code with fresh ids, for passes that repeat it. */
import type { Body, IrFunction, Register, Statement, Value, Variable } from './types.ts';
import { mapBodies, mapOperands } from './walk.ts';

/** A `Builder` is one. */
interface IdSource {
  id(): number;
}

/**
 * Renames the registers, variables and labels that `body` defines; those from outside it stay as they are.
 * `values` maps register ids to replacements, and gains an entry for each register that the body defines.
 */
export function cloneBody(body: Body, ids: IdSource, values = new Map<number, Value>()): Body {
  const variables = new Map<number, Variable>();
  const labels = new Map<number, number>();
  const current = (value: Value) => (value.kind === 'register' && values.get(value.id)) || value;
  const define = (register: Register) => renameRegister(register, ids, values);

  const cloneStatement = (original: Statement): Statement => {
    const s = mapOperands(original, current);
    if (s.kind === 'declare') variables.set(s.variable.id, { ...s.variable, id: ids.id() });
    switch (s.kind) {
      case 'declare':
      case 'set':
        return { ...s, variable: variables.get(s.variable.id) ?? s.variable };
      case 'get':
        return { ...s, variable: variables.get(s.variable.id) ?? s.variable, result: define(s.result) };
      case 'break':
        return { ...s, label: labels.get(s.label) ?? s.label };
      case 'block':
      case 'loop': {
        const label = ids.id();
        labels.set(s.label, label);
        return { ...s, label, body: cloneAll(s.body) };
      }
      default:
        if ('results' in s) return { ...s, results: s.results.map(define) };
        return 'result' in s && s.result ? { ...s, result: define(s.result) } : mapBodies(s, cloneAll);
    }
  };
  const cloneAll = (statements: Body): Body => statements.map(cloneStatement);
  return cloneAll(body);
}

export function cloneFunction(callee: IrFunction, ids: IdSource): IrFunction {
  const values = new Map<number, Value>();
  const params = callee.params.map((param) => renameRegister(param, ids, values));
  return { ...callee, params, body: cloneBody(callee.body, ids, values) };
}

function renameRegister(register: Register, ids: IdSource, values: Map<number, Value>): Register {
  const renamed: Register = { kind: 'register', id: ids.id(), type: register.type };
  values.set(register.id, renamed);
  return renamed;
}
