%{
#include <stdio.h> /* a } and a %% in the prologue */
%}
%define api.value.type {struct { int n; char c; }}
%token <std::vector<int>> NUM "number"
%token IF "if" ELSE "else" ASSIGN ":=" END 0 "end of file"
%token NAME
%nonassoc '<'
%left '+' '-'
%left '*'
%precedence NEG
%right '^'
%%
/* A program is a list
 * of statements. */
program: %empty | program stmt.list-item

stmt.list-item
  : NAME[target] ":=" { enter(); } exp ';' { printf("}%c", '}'); /* } */ }
  | IF '(' exp ')' stmt.list-item
  | IF '(' exp ')' stmt.list-item ELSE stmt.list-item
  | error ';'
  ;
exp: NUM | NAME
  | exp '<' exp
  | exp '+' exp | exp '-' exp
  | exp '*' exp
  | '-' exp %prec NEG
  | exp '^' exp
  | '\50' exp '\x29' %dprec 1
  ;
%%
int main() { return '%%'; }
