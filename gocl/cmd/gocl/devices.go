package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/gocl/gocl/gocl"
)

var devicesCommand = command{
	name:    "devices",
	summary: "list the devices, and which one programs get by default",
	help: `
Devices lists every OpenCL device. INDEX is the platform and device that gocl.Execute
takes, and a star marks the one that gocl.Open chooses. GOCL_DEVICE changes the choice.

Examples:
  gocl devices
  GOCL_DEVICE=cpu gocl devices -json
`,
	setUp: func(flags *flag.FlagSet) action {
		asJSON := jsonFlag(flags)
		return func(context.Context, []string) error {
			devices, err := gocl.Devices()
			if err != nil {
				return err
			}
			if *asJSON {
				return printDevicesJSON(devices)
			}
			return printDevices(devices)
		}
	},
}

func printDevicesJSON(devices []gocl.DeviceInfo) error {
	type device struct {
		gocl.DeviceInfo
		Type string
	}
	var list []device
	for _, info := range devices {
		list = append(list, device{info, info.Type.String()})
	}
	return printJSON(list)
}

func printDevices(devices []gocl.DeviceInfo) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "  INDEX\tTYPE\tNAME\tUNITS\tMEMORY\tPLATFORM\tFEATURES")
	legend := "GOCL_DEVICE matches none of these."
	for _, d := range devices {
		mark := " "
		if d.Default {
			mark, legend = "*", "* is what gocl.Open chooses; set GOCL_DEVICE to gpu, cpu, an index or part of a name to change it."
		}
		fmt.Fprintf(table, "%s %d:%d\t%v\t%s\t%d\t%s\t%s\t%s\n",
			mark, d.Platform, d.Index, d.Type, d.Name, d.ComputeUnits, byteSize(d.GlobalMemory), d.PlatformName, features(d))
	}
	fmt.Fprintf(table, "\n%s\n", legend)
	return table.Flush()
}

func features(d gocl.DeviceInfo) string {
	var names []string
	for _, feature := range []struct {
		name    string
		present bool
	}{{"images", d.Images}, {"double", d.Double}, {"half", d.Half}, {"svm", d.SVM}, {"pipes", d.Pipes}, {"spir-v", d.SPIRV}} {
		if feature.present {
			names = append(names, feature.name)
		}
	}
	return strings.Join(names, " ")
}
