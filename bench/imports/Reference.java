import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import org.antlr.v4.Tool;
import org.antlr.v4.runtime.*;
import org.antlr.v4.runtime.atn.SetTransition;
import org.antlr.v4.runtime.misc.ParseCancellationException;
import org.antlr.v4.runtime.tree.*;
import org.antlr.v4.tool.*;
import org.antlr.v4.tool.ast.GrammarRootAST;

/** Answers each line "grammar TAB start rule TAB text in base 64" with the tree of ANTLR's interpreter. */
public class Reference {
    static final long MAX_NANOS = 3_000_000_000L;

    static String path = "";
    static LexerInterpreter lexer;
    static ParserInterpreter parser;
    static Grammar grammar;

    public static void main(String[] args) throws Exception {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            String[] fields = line.split("\t", -1);
            try {
                if (!fields[0].equals(path)) {
                    load(fields[0]);
                }
                out.println(parse(fields[1], new String(Base64.getDecoder().decode(fields[2]), StandardCharsets.UTF_8)));
            } catch (ParseCancellationException e) {
                out.println("refused");
            } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
                out.println("unknown");
            }
        }
    }

    static void load(String file) {
        path = file;
        parser = null;
        String folder = new File(file).getParent();
        Tool tool = new Tool(new String[] {"-lib", folder});
        tool.addListener(new DefaultToolListener(tool) {
            @Override public void error(ANTLRMessage message) {}

            @Override public void warning(ANTLRMessage message) {}
        });
        GrammarRootAST tree = tool.parseGrammar(file);
        grammar = new Grammar(tool, tree) {
            @Override public void importTokensFromTokensFile() {}
        };
        GrammarTransformPipeline.setGrammarPtr(grammar, tree);
        grammar.fileName = file;
        Grammar tokens = grammar;
        if (grammar.isParser()) {
            tokens = tool.loadGrammar(new File(folder, grammar.getOptionString("tokenVocab") + ".g4").getPath());
            grammar.importVocab(tokens);
        }
        tool.process(grammar, false);
        if (tool.getNumErrors() > 0) {
            throw new IllegalArgumentException("the grammar has errors");
        }
        lexer = tokens.createLexerInterpreter(CharStreams.fromString(""));
        lexer.removeErrorListeners();
        lexer.addErrorListener(new BaseErrorListener() {
            @Override public void syntaxError(Recognizer<?, ?> r, Object symbol, int line, int column, String message, RecognitionException e) {
                throw new ParseCancellationException();
            }
        });
        parser = new ParserInterpreter(file, grammar.getVocabulary(), Arrays.asList(grammar.getRuleNames()), grammar.createParserInterpreter(null).getATN(), null) {
            // A generated parser takes EOF where a set holds it, as in (NEWLINE | EOF). The interpreter would not.
            @Override public Token matchWildcard() {
                return _input.LA(1) == Token.EOF && getATNState().transition(0) instanceof SetTransition ? match(Token.EOF) : super.matchWildcard();
            }
        };
        parser.removeErrorListeners();
        parser.setErrorHandler(new BailErrorStrategy());
    }

    static String parse(String start, String text) {
        long deadline = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() + MAX_NANOS;
        lexer.setInputStream(CharStreams.fromString(text));
        CommonTokenStream tokens = new CommonTokenStream(lexer) {
            int reads;

            @Override protected int fetch(int n) {
                watch();
                return super.fetch(n);
            }

            @Override public Token LT(int k) {
                watch();
                return super.LT(k);
            }

            void watch() {
                if (++reads % 64 == 0 && ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() > deadline) {
                    throw new IllegalStateException("out of time");
                }
            }
        };
        parser.setTokenStream(tokens);
        ParseTree tree = parser.parse(grammar.getRule(start).index);
        if (tokens.LA(1) != Token.EOF) {
            return "refused";
        }
        StringBuilder written = new StringBuilder();
        write(tree, written);
        return written.toString();
    }

    static void write(ParseTree tree, StringBuilder out) {
        if (tree instanceof TerminalNode leaf) {
            if (leaf.getSymbol().getType() != Token.EOF) {
                out.append(" <").append(leaf.getText().replace("\n", "\\n").replace("\r", "\\r")).append('>');
            }
            return;
        }
        out.append(" (").append(parser.getRuleNames()[((RuleContext) tree).getRuleIndex()].replaceFirst("^_+", ""));
        for (int i = 0; i < tree.getChildCount(); i++) {
            write(tree.getChild(i), out);
        }
        out.append(')');
    }
}
