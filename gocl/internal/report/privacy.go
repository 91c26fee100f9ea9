package report

import (
	"cmp"
	"os"
	"os/user"
	"regexp"
	"slices"
	"strings"
)

// An identity is what a report must not give away.
type identity struct{ user, host, home, temporary, working string }

// What cannot be found out stays empty.
func thisIdentity() identity {
	who := identity{temporary: os.TempDir()}
	if account, err := user.Current(); err == nil {
		who.user = account.Username[strings.LastIndex(account.Username, `\`)+1:]
	}
	who.host, _ = os.Hostname()
	who.home, _ = os.UserHomeDir()
	who.working, _ = os.Getwd()
	return who
}

var (
	settingName = regexp.MustCompile(`^(GOCL|OCL|OPENCL|POCL|RUSTICL|OCLGRIND|CL_CONFIG|HSA|ROC)_|^(CUDA|ROCR|HIP)_VISIBLE_DEVICES$|^GPU_(MAX|DEVICE)_`)
	// Anything else could be a path, an address or a serial number.
	harmlessValue = regexp.MustCompile(`^(\w[\w ,=-]{0,23}|[\d.]{1,6}|\d+:\d+)$`)
	absolutePath  = regexp.MustCompile(`^(/|[A-Za-z]:[\\/]|\\\\).`)
	systemFolder  = regexp.MustCompile(`^/(etc|usr|lib|lib64|tmp/?$)\b`)
	anyHome       = regexp.MustCompile(`(?i)(\b[A-Z]:)?[/\\](home|Users)[/\\][^/\\\s:]+`)
	// The engine spells Windows's paths with slashes.
	eitherSlash = strings.NewReplacer(`/`, `[/\\]`, `\\`, `[/\\]`)
)

// settings gives the variables that steer gocl, loaders and drivers.
func settings(environment []string) (found []string) {
	for _, variable := range environment {
		name, value, _ := strings.Cut(variable, "=")
		if !settingName.MatchString(name) || value == "" {
			continue
		}
		if !harmlessValue.MatchString(value) || strings.HasSuffix(name, "_PARAMETERS") { // PoCL's name servers
			value = "(set)"
		}
		found = append(found, name+"="+value)
	}
	slices.Sort(found)
	return found
}

// hider gives a function that replaces the user's folders and names in a text.
func (who identity) hider(environment []string) func(string) string {
	folders := [][2]string{{who.home, "~"}, {who.temporary, "$TMPDIR"}, {who.working, "$PWD"}}
	for _, variable := range environment {
		if name, value, _ := strings.Cut(variable, "="); settingName.MatchString(name) || name == "XDG_CACHE_HOME" {
			folders = append(folders, [2]string{value, "$" + name})
		}
	}
	// The longest hides the most.
	slices.SortStableFunc(folders, func(a, b [2]string) int { return cmp.Compare(len(b[0]), len(a[0])) })
	type rule struct {
		pattern     *regexp.Regexp
		replacement string
	}
	var rules []rule
	add := func(flags, before, secret, after, standIn string) {
		if secret != "" {
			secret = eitherSlash.Replace(regexp.QuoteMeta(strings.ToValidUTF8(secret, "\uFFFD")))
			pattern := regexp.MustCompile(flags + `(` + before + `)` + secret + `(` + after + `)`)
			rules = append(rules, rule{pattern, "${1}" + strings.ReplaceAll(standIn, "$", "$$") + "${2}"})
		}
	}
	for _, folder := range folders {
		if absolutePath.MatchString(folder[0]) && !systemFolder.MatchString(folder[0]) {
			add(`(?i)`, `^|[^\w.-]`, strings.TrimRight(folder[0], `/\`), `$|[^\w-]`, folder[1])
		}
	}
	rules = append(rules, rule{anyHome, "~"})
	// A user may be called nvidia and a host debian, so a name goes only where it is a whole folder or word.
	add("", `[/\\]`, who.user, `$|[/\\\s:]`, "USER")
	add("", `^|[^\w.-]`, who.host, `$|[^\w-]`, "HOST")
	return func(text string) string {
		for _, r := range rules {
			text = r.pattern.ReplaceAllString(text, r.replacement)
		}
		return text
	}
}
