import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.antlr.v4.runtime.*;

/**
 * Times a generated parser. The arguments are its lexer's class, its own, the start rule, a file that
 * lists texts to warm up on, and one that lists texts to time. It parses those twice, and prints a line
 * each time for each: nanoseconds of the thread's CPU time, which leaves out collecting and compiling,
 * and the number of syntax errors.
 */
public class Timer {
    static final long WARM_NANOS = 5_000_000_000L;

    public static void main(String[] args) throws Exception {
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        List<String> seen = read(args[3]);
        List<String> unseen = read(args[4]);
        while (clock.getCurrentThreadCpuTime() < WARM_NANOS) {
            for (String text : seen) {
                parse(args, text);
            }
        }
        for (int round = 0; round < 2; round++) {
            for (String text : unseen) {
                long start = clock.getCurrentThreadCpuTime();
                int errors = parse(args, text);
                long spent = clock.getCurrentThreadCpuTime() - start;
                System.out.println(spent + " " + errors);
            }
        }
    }

    static List<String> read(String list) throws Exception {
        List<String> texts = new java.util.ArrayList<>();
        for (String file : Files.readAllLines(Path.of(list))) {
            texts.add(CharStreams.fromFileName(file).toString().replace("\uFEFF", ""));
        }
        return texts;
    }

    static int parse(String[] args, String text) throws Exception {
        Lexer lexer = (Lexer) Class.forName(args[0]).getConstructor(CharStream.class).newInstance(CharStreams.fromString(text));
        Parser parser = (Parser) Class.forName(args[1]).getConstructor(TokenStream.class).newInstance(new CommonTokenStream(lexer));
        parser.getClass().getMethod(args[2]).invoke(parser);
        return parser.getNumberOfSyntaxErrors();
    }
}
