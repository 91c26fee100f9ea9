package doctor

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

// keys is a registry, by the paths of its keys.
type keys map[string]map[string]string

func (k keys) values(path string) map[string]string { return k[path] }

func (k keys) subkeys(path string) (names []string) {
	for _, key := range slices.Sorted(maps.Keys(k)) {
		if name, found := strings.CutPrefix(key, path+`\`); found {
			names = append(names, name)
		}
	}
	return names
}

func windowsWith(arch string, k keys) facts {
	f := facts{os: "windows", arch: arch, getenv: environment("", "")}
	f.readWindows(k)
	return f
}

func TestAWindowsLaptop(t *testing.T) {
	f := windowsWith("amd64", keys{
		versionKey:              {"DisplayVersion": "24H2", "CurrentBuildNumber": "26100"},
		displayKey + `\0000`:    {"MatchingDeviceId": `PCI\VEN_8086&DEV_9A49`},
		displayKey + `\0001`:    {"MatchingDeviceId": `pci\ven_10de&dev_28a0`, "DriverDesc": "GeForce", "OpenCLDriverName": `C:\nv.dll`},
		displayKey + `\0002`:    {"MatchingDeviceId": "RdpIdd_IndirectDisplay"},
		componentsKey + `\0000`: {"MatchingDeviceId": `SWC\VEN_1002`, "DriverDesc": "AMD OpenCL", "OpenCLDriverName": `C:\amdocl64.dll`},
		vendorsKey:              {`C:\gone.dll`: "0", `C:\off.dll`: "1", "": "the key's default value"},
	})
	if len(f.drivers) != 4 || f.drivers[0] != (library{origin: "GeForce", name: `C:\nv.dll`}) || f.system() != "Windows 24H2 build 26100, amd64" {
		t.Fatalf("%+v", f)
	}
	f.devices, f.drivers[1].failure, f.drivers[2].failure = devices(geForce), "missing", "missing"
	expect(t, f,
		"warning driver AMD OpenCL: missing fix: reinstall that display driver",
		`Khronos\OpenCL\Vendors: missing fix: reinstall that driver, or delete its value`,
		`C:\off.dll is disabled fix: set that value to the DWORD 0`,
		"the Intel GPU has no device of OpenCL 1.2 or newer fix: install Intel's graphics driver")
}

func TestWindowsWithNoDriver(t *testing.T) {
	adapter := func(id string) keys { return keys{displayKey + `\0000`: {"MatchingDeviceId": id}} }
	fresh := windowsWith("amd64", adapter(`PCI\CC_0300`))
	fresh.loader.failure = "missing"
	expect(t, fresh, "OpenCL.dll comes with the GPU's driver", "Intel's CPU Runtime", "Microsoft Basic Display Adapter", "mend")

	server := windowsWith("amd64", nil)
	server.loader.failure = "missing"
	expect(t, server, "Intel's CPU Runtime", "no display driver names one", "mend")

	snapdragon := windowsWith("arm64", adapter(`ACPI\VEN_QCOM&DEV_0C36`))
	expect(t, snapdragon, `fix: install Microsoft's "OpenCL`, "Adreno", "mend")
	// The Compatibility Pack is not in the registry.
	snapdragon.devices = devices(geForce)
	snapdragon.devices[0].Name, snapdragon.devices[0].Vendor = "Qualcomm(R) Adreno(TM) X1-85 GPU", "Microsoft"
	expect(t, snapdragon)
}
