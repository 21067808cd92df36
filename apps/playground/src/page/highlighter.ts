import { HighlightStyle } from '@codemirror/language';
import { tags } from '@lezer/highlight';

/** The colours are in style.css, for light and dark. */
export const highlighter = HighlightStyle.define([
  { tag: [tags.keyword, tags.meta], color: 'var(--keyword)' },
  { tag: [tags.number, tags.bool, tags.atom], color: 'var(--number)' },
  { tag: tags.string, color: 'var(--string)' },
  { tag: [tags.typeName, tags.labelName], color: 'var(--type)' },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], color: 'var(--call)' },
  { tag: tags.comment, color: 'var(--muted)' },
]);
