import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.util.JavacTask;
import com.sun.tools.javac.file.JavacFileManager;
import com.sun.tools.javac.parser.ScannerFactory;
import com.sun.tools.javac.parser.Tokens.TokenKind;
import com.sun.tools.javac.util.Context;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import javax.lang.model.SourceVersion;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Judges Java texts with javac's parser and scanner; oracle_test.go describes the exchange. */
public class Judge {
  static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
  static final JavaFileManager FILES = COMPILER.getStandardFileManager(null, null, UTF_8);
  static final Set<String> CONSTANTS = Set.of("null", "true", "false", "_");
  static final Set<String> CONTEXTUAL =
      Set.of("exports", "module", "open", "opens", "permits", "provides", "record", "requires", "sealed", "to",
          "transitive", "uses", "var", "when", "with", "yield");

  @SuppressWarnings("deprecation") // the header is ASCII
  public static void main(String[] args) throws IOException {
    var context = new Context();
    JavacFileManager.preRegister(context);
    var scanners = ScannerFactory.instance(context);
    var in = new DataInputStream(System.in);
    System.out.println("{}");
    for (String header = in.readLine(); header != null; header = in.readLine()) {
      var text = new String(in.readNBytes(Integer.parseInt(header.split(" ")[0])), UTF_8);
      var error = firstError(text);
      if (error != null) {
        System.out.println("{\"error\": \"" + error + "\"}");
      } else {
        System.out.println(header.endsWith("true") ? tokens(scanners, text) : "{}");
      }
    }
  }

  static String firstError(String text) throws IOException {
    var file =
        new SimpleJavaFileObject(URI.create("string:///Text.java"), JavaFileObject.Kind.SOURCE) {
          @Override
          public CharSequence getCharContent(boolean lenient) {
            return text;
          }
        };
    var found = new DiagnosticCollector<JavaFileObject>();
    ((JavacTask) COMPILER.getTask(null, FILES, found, List.of("-proc:none"), null, List.of(file))).parse();
    return found.getDiagnostics().stream()
        .filter(d -> d.getKind() == Diagnostic.Kind.ERROR)
        .map(Diagnostic::getCode)
        .findFirst()
        .orElse(null);
  }

  static String tokens(ScannerFactory scanners, String text) {
    var list = new StringJoiner(",", "{\"tokens\": [", "]}");
    var scanner = scanners.newScanner(text, false);
    int unit = 0;
    int end = 0;
    for (scanner.nextToken(); scanner.token().kind != TokenKind.EOF; scanner.nextToken()) {
      var token = scanner.token();
      var source = text.substring(token.pos, token.endPos);
      int start = end + text.substring(unit, token.pos).getBytes(UTF_8).length;
      end = start + source.getBytes(UTF_8).length;
      unit = token.endPos;
      list.add("{\"start\": " + start + ", \"end\": " + end + ", \"kind\": \"" + kindOf(token.kind, source) + "\"}");
    }
    return list.toString();
  }

  static String kindOf(TokenKind kind, String source) {
    return switch (kind) {
      case STRINGLITERAL, CHARLITERAL -> "string";
      case INTLITERAL, LONGLITERAL, FLOATLITERAL, DOUBLELITERAL -> "number";
      case IDENTIFIER -> CONTEXTUAL.contains(source) ? "contextual" : "other";
      default -> SourceVersion.isKeyword(source) && !CONSTANTS.contains(source) ? "keyword" : "other";
    };
  }
}
