package main

import (
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"gzl/internal/registry"
	"gzl/internal/version"
	"gzl/server"
)

func newLSPCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Run the language server",
		Long: `Run the language server on standard input and output. An editor starts it; it
needs no configuration. Its log goes to standard error.`,
		GroupID: groupTools,
		Example: `  gzl lsp
  gzl lsp --log debug 2> gzl.log`,
		Args: cobra.NoArgs,
	}
	cmd.Flags().Bool("stdio", true, "use standard input and output, as it always does")
	level := addChoice(cmd, "log", "the least level to log", "warn", "debug", "error")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		least, err := zapcore.ParseLevel(*level)
		if err != nil {
			return err
		}
		encoder := zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig())
		log := zap.New(zapcore.NewCore(encoder, zapcore.Lock(zapcore.AddSync(cmd.ErrOrStderr())), least))
		// With one processor, the read that waits for the client would hold up an answer for 20 ms.
		if runtime.GOMAXPROCS(0) == 1 {
			runtime.GOMAXPROCS(2)
		}
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		err = server.Serve(ctx, os.Stdin, os.Stdout, server.Options{Version: version.Number, UserDir: registry.UserDir(), Log: log})
		if err != nil {
			say(cmd.ErrOrStderr(), "gzl: %v", err)
			return errFault
		}
		return nil
	}
	return cmd
}
