package doctor

import (
	"maps"
	"slices"
	"testing"
	"testing/fstest"
)

func linuxWith(files map[string]string) facts {
	root := fstest.MapFS{}
	for name, text := range files {
		root[name] = &fstest.MapFile{Data: []byte(text)}
	}
	f := facts{os: "linux", arch: "amd64", getenv: environment("", "")}
	f.readLinux(root, func(path string) bool { return path != "/dev/kfd" })
	return f
}

func TestReadingALinuxDesktop(t *testing.T) {
	const bus = "sys/bus/pci/devices/"
	f := linuxWith(map[string]string{
		"etc/os-release":            "PRETTY_NAME=\"Linux Mint 22\"\nID=linuxmint\nID_LIKE=\"ubuntu debian\"\n",
		"proc/sys/kernel/osrelease": "6.8.0\n",
		bus + "0/uevent":            "DRIVER=snd_hda_intel\nPCI_CLASS=40300\nPCI_ID=8086:A348\n",
		bus + "1/uevent":            "DRIVER=amdgpu\nPCI_CLASS=30000\nPCI_ID=1002:73BF\n",
		bus + "2/uevent":            "PCI_CLASS=30200\nPCI_ID=10DE:25A0\n",
		bus + "3/uevent":            "DRIVER=vfio-pci\nPCI_CLASS=30000\nPCI_ID=8086:56A0\n",
		bus + "4/uevent":            "DRIVER=ast\nPCI_CLASS=30000\nPCI_ID=1A03:2000\n",
		"dev/kfd":                   "",
		"dev/dri/card0":             "",
		"dev/dri/renderD128":        "",
	})
	if f.system() != "Linux Mint 22, kernel 6.8.0, amd64" || f.distribution() != ubuntu ||
		!slices.Equal(f.gpus, []gpu{{amd, "amdgpu"}, {nvidia, ""}}) ||
		!maps.Equal(f.deviceFiles, map[string]bool{"/dev/kfd": false, "/dev/dri/renderD128": true}) {
		t.Errorf("%+v", f)
	}
}

func TestReadingWSLAndContainers(t *testing.T) {
	const kernel = "proc/sys/kernel/osrelease"
	for want, files := range map[string]map[string]string{
		"Linux, kernel 4.4.0-19041-Microsoft, amd64, WSL 1":                         {kernel: "4.4.0-19041-Microsoft"},
		"Linux, kernel 6.6.1-microsoft-standard-WSL2, amd64, WSL 2, in a container": {kernel: "6.6.1-microsoft-standard-WSL2", ".dockerenv": ""},
		"Linux, kernel 6.8.0-azure, amd64, in a container":                          {kernel: "6.8.0-azure", "run/.containerenv": ""},
	} {
		if f := linuxWith(files); f.system() != want {
			t.Errorf("got %q, want %q", f.system(), want)
		}
	}
	if f := linuxWith(map[string]string{"dev/nvidiactl": ""}); !slices.Equal(f.gpus, []gpu{{nvidia, "nvidia"}}) {
		t.Errorf("with no bus, the GPUs are %v", f.gpus)
	}
}
