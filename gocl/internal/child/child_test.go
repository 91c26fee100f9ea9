package child

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

var patient = Options{Limit: time.Hour, Env: []string{"WORD=heard"}}

var obey = NewJob("obey", func(orders []string, answer func(string)) {
	for _, order := range orders {
		switch order {
		case "chatter":
			fmt.Print("a driver's line with no end")
		case "crash":
			panic(strings.Repeat("the driver's last words\n", 100))
		case "hang":
			time.Sleep(time.Hour)
		default:
			answer(os.Getenv(order))
		}
	}
})

func TestMain(m *testing.M) {
	Serve()
	m.Run()
}

func TestAnswersSurviveChatterAndACrash(t *testing.T) {
	var answers []string
	orders := []string{"chatter", "WORD", "WORD", "crash", "WORD"}
	err := obey.Run(t.Context(), patient, orders, func(word string) { answers = append(answers, word) })
	if !slices.Equal(answers, []string{"heard", "heard"}) {
		t.Errorf("answers: %q", answers)
	}
	death, died := errors.AsType[*Death](err)
	if !died || !strings.HasPrefix(err.Error(), "crashed: exit status 2\npanic: the driver's last words") ||
		len(death.Output) != outputLines {
		t.Errorf("got %v", err)
	}
}

func TestAHangEnds(t *testing.T) {
	_, err := obey.Call(t.Context(), Options{Limit: time.Millisecond}, []string{"hang"})
	if err == nil || err.Error() != "hung: no answer in 1ms" {
		t.Errorf("got %v", err)
	}
}

func TestSilenceIsNoSuccess(t *testing.T) {
	if _, err := obey.Call(t.Context(), patient, []string{"chatter"}); !errors.Is(err, ErrNoAnswer) {
		t.Errorf("got %v", err)
	}
}
