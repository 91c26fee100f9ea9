package doctest

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/gocl/gocl/gocl"
)

func (s snippet) asC() string { return fmt.Sprintf("#line %d %q\n%s", s.line, s.path, s.code) }

func compileC(code string) error {
	cc := exec.Command("cc", "-std=c99", "-fsyntax-only", "-Wall", "-Werror", "-Wno-unused", "-I", root+"/cshim", "-x", "c", "-")
	cc.Stdin = strings.NewReader(code)
	if output, err := cc.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	return nil
}

func TestCSnippetsCompile(t *testing.T) {
	checkSnippets(t, "c", "gocl_no_such_function();", func(s snippet) error {
		if strings.Contains(s.code, "main(") {
			return compileC(s.asC())
		}
		preamble := "#include <gocl.h>\n#include <stdio.h>\n#include <stdlib.h>\n" + s.given + "\n"
		err := compileC(preamble + "int statements(void) {\n" + s.asC() + "return 0;\n}\n")
		if err != nil && compileC(preamble+s.asC()) == nil {
			return nil
		}
		return err
	})
}

func TestKernelSnippetsBuild(t *testing.T) {
	dev, err := gocl.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer dev.Close()
	checkSnippets(t, "opencl", "kernel void broken(global int* p) { *p = nothing; }", func(s snippet) error {
		_, err := dev.Build(t.Context(), s.given+"\n"+s.asC())
		return err
	})
}
