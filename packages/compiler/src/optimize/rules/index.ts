import { isFloat } from '../../ir/scalars.ts';
import { simplifyBitcast, simplifyConvert, simplifyJoin, simplifyToHalf } from './conversions.ts';
import { FLOAT_RULES } from './floats.ts';
import { INTEGER_RULES } from './integers.ts';
import { BOOL_RULES, simplifyComparison, simplifySelect } from './logic.ts';
import type { Rule } from './rule.ts';

export const applyRules: Rule = (site) => {
  const { op, a } = site;
  if (op === 'select') return simplifySelect(site);
  if (a.type === 'bool') return BOOL_RULES[op]?.(site);
  switch (op) {
    case 'eq':
    case 'ne':
    case 'lt':
    case 'le':
      return simplifyComparison(site);
    case 'convert':
      return simplifyConvert(site);
    case 'bitcast':
      return simplifyBitcast(site);
    case 'toHalf':
      return simplifyToHalf(site);
    case 'or':
      return simplifyJoin(site) ?? INTEGER_RULES.or!(site);
    default:
      return (isFloat(a.type) ? FLOAT_RULES : INTEGER_RULES)[op]?.(site);
  }
};
