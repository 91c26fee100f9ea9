package doctor

import (
	"fmt"
	"slices"

	"github.com/gocl/gocl/gocl"
)

// An adviser knows one system's remedies.
type adviser interface {
	installLoader() string
	installLinker() string // for PoCL
	// findings are about GPUs that OpenCL does not reach, and whatever else is peculiar to the system.
	findings() []Finding
	installAnyDevice() string
	updateDriver(gocl.DeviceInfo) string
}

// A driverAdviser is the adviser of a system on which drivers are installed.
type driverAdviser interface {
	noDriver() Finding
	mendDriver(library) string
}

func (f *facts) adviser() adviser {
	switch f.os {
	case "darwin":
		return macOS{f}
	case "windows":
		return windows{f}
	}
	return linux{f}
}

// system describes the machine in one line.
func (f *facts) system() string {
	text := f.release + ", " + f.arch
	if f.wsl != 0 {
		text += fmt.Sprint(", WSL ", f.wsl)
	}
	if f.container {
		text += ", in a container"
	}
	if f.virtual {
		text += ", in a virtual machine"
	}
	return text
}

// diagnose covers everything up to the list of devices.
func (f *facts) diagnose() []Finding {
	advice := f.adviser()
	findings := []Finding{{OK, "system", f.system(), ""}, f.diagnoseLoader()}
	if advice, hasDrivers := advice.(driverAdviser); hasDrivers {
		// A loader may know of more places, as Windows's does of the Store's packages.
		if len(f.drivers) == 0 && len(f.devices) == 0 {
			findings = append(findings, advice.noDriver())
		}
		for _, driver := range f.drivers {
			findings = append(findings, f.diagnoseDriver(driver, advice))
		}
	}
	if !f.listBroken {
		findings = append(findings, advice.findings()...)
	}
	return findings
}

func (f *facts) diagnoseLoader() Finding {
	switch {
	case f.loader.failure == "":
		return Finding{OK, "loader", f.loader.name, ""}
	case f.loader.origin != "":
		return Finding{Failure, "loader", f.loader.failure, "unset GOCL_LOADER, or set it to the path of an OpenCL loader"}
	}
	return Finding{Failure, "loader", f.loader.failure, f.adviser().installLoader()}
}

// diagnoseDriver grades a broken driver as a mere warning when another can be used.
func (f *facts) diagnoseDriver(d library, advice driverAdviser) Finding {
	status := Failure
	if len(f.devices) > 0 || f.hasDriver("") {
		status = Warning
	}
	switch {
	case d.disabled:
		return Finding{status, "driver", d.origin + ": " + d.name + " is disabled", "set that value to the DWORD 0"}
	case d.failure != "":
		return Finding{status, "driver", d.origin + ": " + d.failure, advice.mendDriver(d)}
	}
	return Finding{OK, "driver", d.origin + " names " + d.name, ""}
}

// diagnoseNoDevice follows the findings that may explain it.
func (f *facts) diagnoseNoDevice(earlier []Finding) Finding {
	switch {
	case f.listBroken:
		return Finding{Failure, "devices", "they cannot be listed: " + f.listFailure,
			"one driver stops them all: update or remove the drivers above, one at a time"}
	case slices.ContainsFunc(earlier, func(f Finding) bool { return f.Status == Failure }):
		return Finding{Failure, "devices", "none found", "mend the faults above"}
	}
	return Finding{Failure, "devices", "none found: " + cause(f.listFailure), f.adviser().installAnyDevice()}
}

// unreached gives a finding for each vendor whose GPUs have no device.
func (f *facts) unreached(remedy func(gpu) string) (findings []Finding) {
	seen := map[vendor]bool{}
	for _, g := range f.gpus {
		if !seen[g.vendor] && !f.serves(g.vendor) {
			findings = append(findings, Finding{Warning, "GPU", "the " + string(g.vendor) + " GPU has no device of OpenCL 1.2 or newer", remedy(g)})
		}
		seen[g.vendor] = true
	}
	return findings
}

// diagnoseDevice takes the outcome of running a kernel. Only the default device's failure stops programs.
func (f *facts) diagnoseDevice(info gocl.DeviceInfo, failure string) Finding {
	subject := fmt.Sprintf("device %d:%d", info.Platform, info.Index)
	if failure == "" {
		return Finding{OK, subject, info.Name + " ran a kernel", ""}
	}
	status := Warning
	if info.Default {
		status = Failure
	}
	remedy := f.adviser().updateDriver(info) + ", or set GOCL_DEVICE to another device"
	if containsAny(failure, "without a linker") {
		failure, remedy = cause(failure), f.adviser().installLinker()
	}
	return Finding{status, subject, info.Name + " cannot run a kernel: " + failure, remedy}
}
