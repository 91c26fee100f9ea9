package installtest

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// dependencyProxy serves the modules that gocl's tests and tools need from the module cache: the go command
// may ask for their go.mod files.
func dependencyProxy(t *testing.T) string {
	here := shell{t: t}
	here.run("go", "mod", "download")
	return "file://" + here.run("go", "env", "GOMODCACHE") + "/cache/download"
}

// fromZip returns an importer that got the module from a proxy, as it will once the module is published.
func fromZip(t *testing.T) shell {
	tree, proxy := t.TempDir(), t.TempDir()
	check(t, os.CopyFS(filepath.Join(tree, module+"@"+version), os.DirFS(snapshot(t))))
	versions := filepath.Join(proxy, module, "@v")
	check(t, os.MkdirAll(versions, 0o700))
	goMod, err := os.ReadFile(filepath.Join(root, "go.mod"))
	check(t, err)
	for name, data := range map[string][]byte{
		"list":            []byte(version),
		version + ".info": []byte(`{"Version":"` + version + `"}`),
		version + ".mod":  goMod,
		version + ".zip":  zipOf(t, os.DirFS(tree)),
	} {
		check(t, os.WriteFile(filepath.Join(versions, name), data, 0o600))
	}
	importer := newImporter(t)
	importer.with("GOPROXY=file://"+proxy+","+dependencyProxy(t)).run("go", "get", module+"/gocl")
	return importer
}

// zipOf leaves out entries for folders, and nested modules, as a module zip must.
func zipOf(t *testing.T, tree fs.FS) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	check(t, fs.WalkDir(tree, ".", func(path string, entry fs.DirEntry, err error) error {
		if _, missing := fs.Stat(tree, path+"/go.mod"); missing == nil && path != module+"@"+version {
			return fs.SkipDir
		}
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(tree, path)
		check(t, err)
		file, err := archive.Create(path)
		check(t, err)
		_, err = file.Write(data)
		return err
	}))
	check(t, archive.Close())
	return out.Bytes()
}

// The cases share an importer, since publishing the module and linking take seconds.
func TestFromModuleZip(t *testing.T) {
	importer := fromZip(t)
	importer.buildAndRun()
	run := func(name string, test func(*testing.T, shell)) {
		t.Run(name, func(t *testing.T) { test(t, shell{t, importer.dir, importer.env}) })
	}
	run("without a device", checkWithoutADevice)
	run("without cgo", checkWithoutCgo)
	run("without headers", checkWithoutHeaders)
	run("static", checkAStaticBinary)
	run("vendored", checkVendored) // last, since the go command then prefers that folder
}

func checkVendored(t *testing.T, importer shell) {
	importer.run("go", "mod", "vendor")
	if others, _ := filepath.Glob(filepath.Join(importer.dir, "vendor", "*", "*")); len(others) != 1 {
		t.Errorf("the library needs more than the standard library: %v", others)
	}
	importer.with("GOMODCACHE=" + t.TempDir()).buildAndRun()
}

func TestFromGitURL(t *testing.T) {
	git := []string{"GIT_CONFIG_GLOBAL=" + filepath.Join(t.TempDir(), "gitconfig"), "GIT_ALLOW_PROTOCOL=file"}
	origin := shell{t, snapshot(t), git}
	origin.run("git", "init")
	origin.run("git", "add", ".")
	origin.run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Snapshot")
	origin.run("git", "tag", version)

	importer := newImporter(t).with(git...)
	importer.run("git", "config", "--global", "url.file://"+origin.dir+".insteadOf", "https://"+module)
	importer.with("GOPRIVATE="+module, "GOPROXY="+dependencyProxy(t)).run("go", "get", module+"/gocl")
	importer.buildAndRun()
}
