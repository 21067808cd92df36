/**
 * Parses a function's text into ESTree nodes. The engine has accepted the text already, so this checks no early errors,
 * scopes or regular expressions, and is a tenth of the size of a validating parser in a browser's bundle. Syntax that
 * kernels refuse, such as a class, gives a node with only its place.
 */
import type { AnyNode as Node } from 'acorn';
import { ExpressionParser, toPattern } from './expressions.ts';

export class Parser extends ExpressionParser {
  protected block(): Node {
    const { start } = this;
    this.expect('{');
    const body: Node[] = [];
    while (!this.eat('}')) body.push(this.#statement());
    return this.node('BlockStatement', start, { body });
  }

  #endsStatement(): boolean {
    return this.is(';') || this.is('}') || this.startsLine();
  }

  /** Ends a statement that takes a semicolon. */
  #simple(type: Node['type'], start: number, parts?: object): Node {
    if (!this.#endsStatement()) this.fail();
    this.eat(';');
    return this.node(type, start, parts);
  }

  #condition(): Node {
    this.expect('(');
    const test = this.expression();
    this.expect(')');
    return test;
  }

  /** `let` and `using` may also be names. */
  #startsDeclaration(): boolean {
    const isName = () => this.kind === 'name' && !this.is('in') && !this.is('instanceof');
    if (this.is('let')) return this.peek(() => isName() || this.is('[') || this.is('{'));
    if (this.is('using')) return this.peek(() => isName() && !this.is('of') && !this.startsLine());
    return this.is('const') || this.is('var');
  }

  #declarations(noIn: boolean): object {
    const kind = this.next();
    const declarations: Node[] = [];
    do {
      const { start } = this;
      const id = toPattern(this.primary());
      declarations.push(
        this.node('VariableDeclarator', start, { id, init: this.eat('=') ? this.assignment(noIn) : null }),
      );
    } while (this.eat(','));
    return { kind, declarations };
  }

  #expressionBefore(close: string): Node | null {
    const expression = this.is(close) ? null : this.expression();
    this.expect(close);
    return expression;
  }

  #for(start: number): Node {
    this.eat('await');
    this.expect('(');
    let init: Node | null = null;
    if (this.#startsDeclaration()) init = this.node('VariableDeclaration', this.start, this.#declarations(true));
    else if (!this.is(';')) init = this.expression(true);
    if (this.eat(';')) {
      const [test, update] = [this.#expressionBefore(';'), this.#expressionBefore(')')];
      return this.node('ForStatement', start, { init, test, update, body: this.#statement() });
    }
    const type = this.next() === 'of' ? 'ForOfStatement' : 'ForInStatement';
    return this.node(type, start, {
      left: toPattern(init),
      right: this.#expressionBefore(')'),
      body: this.#statement(),
    });
  }

  #switch(start: number): Node {
    const discriminant = this.#condition();
    const cases: Node[] = [];
    this.expect('{');
    while (!this.eat('}')) {
      const { start } = this;
      this.next();
      const test = this.#expressionBefore(':');
      const consequent: Node[] = [];
      while (!this.is('case') && !this.is('default') && !this.is('}')) consequent.push(this.#statement());
      cases.push(this.node('SwitchCase', start, { test, consequent }));
    }
    return this.node('SwitchStatement', start, { discriminant, cases });
  }

  #try(start: number): Node {
    this.block();
    if (this.eat('catch')) {
      if (this.is('(')) this.#condition();
      this.block();
    }
    if (this.eat('finally')) this.block();
    return this.node('TryStatement', start);
  }

  #statement(): Node {
    const { start, token } = this;
    if (token === '{') return this.block();
    if (token === 'class') return this.class('ClassDeclaration');
    if (this.startsFunction()) return this.function('FunctionDeclaration');
    if (this.#startsDeclaration()) return this.#simple('VariableDeclaration', start, this.#declarations(false));
    if (this.eat(';')) return this.node('EmptyStatement', start);
    if (this.eat('for')) return this.#for(start);
    if (this.eat('switch')) return this.#switch(start);
    if (this.eat('try')) return this.#try(start);
    if (this.eat('debugger')) return this.#simple('DebuggerStatement', start);
    if (this.eat('throw')) return this.#simple('ThrowStatement', start, { argument: this.expression() });
    if (this.eat('while'))
      return this.node('WhileStatement', start, { test: this.#condition(), body: this.#statement() });
    if (this.eat('with'))
      return this.node('WithStatement', start, { object: this.#condition(), body: this.#statement() });
    if (this.eat('if')) {
      const [test, consequent] = [this.#condition(), this.#statement()];
      return this.node('IfStatement', start, {
        test,
        consequent,
        alternate: this.eat('else') ? this.#statement() : null,
      });
    }
    if (this.eat('do')) {
      const body = this.#statement();
      this.expect('while');
      const test = this.#condition();
      this.eat(';');
      return this.node('DoWhileStatement', start, { body, test });
    }
    if (this.eat('return')) {
      return this.#simple('ReturnStatement', start, { argument: this.#endsStatement() ? null : this.expression() });
    }
    if (this.eat('break') || this.eat('continue')) {
      const type = token === 'break' ? 'BreakStatement' : 'ContinueStatement';
      return this.#simple(type, start, { label: this.#endsStatement() ? null : this.name() });
    }
    const expression = this.expression();
    if (this.eat(':')) return this.node('LabeledStatement', start, { label: expression, body: this.#statement() });
    return this.#simple('ExpressionStatement', start, { expression });
  }
}
