package agreement

import (
	"testing"

	"gzl/internal/dev/testenv"
)

func init() {
	register(language{name: "java", extensions: []string{".java"}, start: startJava})
}

func startJava(t *testing.T) oracle {
	testenv.Need(t, "javac")
	judge := startOracle(t, "java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC",
		"--add-exports=jdk.compiler/com.sun.tools.javac.file=ALL-UNNAMED",
		"--add-exports=jdk.compiler/com.sun.tools.javac.parser=ALL-UNNAMED",
		"--add-exports=jdk.compiler/com.sun.tools.javac.util=ALL-UNNAMED",
		"testdata/Judge.java")
	return func(text []byte, withTokens bool) verdict {
		v := judge(text, withTokens)
		if withTokens && v.Error == "" {
			v.Tokens = withComments(text, v.Tokens)
		}
		return v
	}
}
