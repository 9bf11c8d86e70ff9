grammar Calc;
options { language = Go; }
@parser::members { var brace = "}" }

/** A whole file. */
program : statement* EOF ;

statement locals [int[] depth]
    : 'let' name=ID '=' expr ';'                        # Let
    | 'if' expr 'then' statement ('else' statement)?    # If
    | PRINT args+=expr (',' args+=expr)* ';' { done() } # Print
    | 'skip' ~';'*? ';'                                 # Skip
    ;

expr: <assoc=right> expr '^' expr
    | '-' expr
    | expr op=('*' | '/') expr
    | expr op=('+' | '-') expr
    | {enabled()}? '(' expr ')'
    | ID | INT | STRING
    ;

PRINT   : 'print' ;
ID      : LETTER (LETTER | '0'..'9')* ;
INT     : [0-9]+ ;
STRING  : '"' ('\\' . | ~["\\\r\n])* '"' -> pushMode(DEFAULT_MODE) ;
fragment LETTER : [a-z_\u00C0-\u00FF\p{Greek}] ;
COMMENT : '/*' (COMMENT | .)*? '*/' -> channel(HIDDEN) ;
WS      : (' ' | [\t\r\n])+ -> skip ;
