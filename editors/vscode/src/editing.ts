// Turns what the server worked out from a grammar into VS Code's rules for comments, brackets and indentation.
import { IndentAction, type IndentationRule, type LanguageConfiguration, SyntaxTokenType } from "vscode";
import type { Editing, Pair } from "./protocol";

export function configurationOf(editing: Editing): LanguageConfiguration {
  const { lineComment, blockComment, brackets = [], quotes = [] } = editing;
  const notIn = [SyntaxTokenType.String, SyntaxTokenType.Comment];
  const configuration = {
    comments: { lineComment, blockComment },
    brackets,
    autoClosingPairs: [...brackets, ...quotes].map(([open, close]) => ({ open, close, notIn })),
  };
  const indentationRules = indentationOf(editing);
  if (!indentationRules || !editing.layout) {
    return { ...configuration, indentationRules };
  }
  // With indentation rules VS Code would also indent the lines that are moved or pasted, and so change their meaning.
  const beforeText = indentationOf({ ...editing, brackets: [] })?.increaseIndentPattern;
  return { ...configuration, onEnterRules: beforeText && [{ beforeText, action: { indentAction: IndentAction.Indent } }] };
}

function indentationOf(editing: Editing): IndentationRule | undefined {
  const { lineComment, brackets = [], blocks = [], quotes = [], indentAfter = [], outdent = [] } = editing;
  if (blocks.length + indentAfter.length + outdent.length === 0) {
    return undefined; // VS Code indents within brackets by itself
  }
  // VS Code cannot see strings and comments in semantic tokens, so the patterns step over them.
  const openers = [...quotes.map(([open]) => open), ...(lineComment ? [lineComment] : [])];
  const code = `(?:${[...quotes.map(quoted), `(?!${anyOf(openers)}).`].join("|")})*`;
  const lineEnd = lineComment ? `\\s*(?:${token(lineComment)}.*)?$` : "\\s*$";
  const increases = [
    `${anyOf([...indentAfter, ...brackets.map(([open]) => open)])}${lineEnd}`,
    ...[...new Set(blocks.map(([open]) => open))].map((open) => {
      const closers = blocks.filter((pair) => pair[0] === open).map(([, close]) => close);
      return `${token(open)}(?!${code}${anyOf(closers)})`;
    }),
  ];
  return {
    increaseIndentPattern: new RegExp(`^${code}(?:${increases.join("|")})`),
    decreaseIndentPattern: new RegExp(`^\\s*${anyOf([...outdent, ...[...blocks, ...brackets].map(([, close]) => close)])}`),
  };
}

function quoted([open, close]: Pair): string {
  return `${token(open)}(?:\\\\.|(?!${token(close)})[^\\\\])*${token(close)}`;
}

function anyOf(texts: string[]): string {
  return texts.length === 0 ? "(?!)" : `(?:${[...new Set(texts)].map(token).join("|")})`;
}

/** A pattern for a text, which is no part of a longer word. */
function token(text: string): string {
  const escaped = text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  return `${/^\w/.test(text) ? "\\b" : ""}${escaped}${/\w$/.test(text) ? "\\b" : ""}`;
}
