package algo

import "testing"

func testEverything[T Number](t *testing.T) {
	withType[T](t, func(t *testing.T) {
		t.Run("map", testMap[T])
		t.Run("sum", testSum[T])
		t.Run("extremes", testExtremes[T])
		t.Run("scan", testScan[T])
		t.Run("scan of extremes", testScanOfExtremes[T])
		t.Run("filter", testFilter[T])
		t.Run("sort", testSort[T])
		t.Run("sort by key", testSortByKey[T, uint32])
		t.Run("sort as values", testSortByKey[int32, T])
		t.Run("arg sort", testArgSort[T])
		t.Run("top", testTopK[T])
		t.Run("uniform", testUniform[T])
	})
}

func TestElementTypes(t *testing.T) {
	type level int8
	if !*allTypes {
		testMap[level](t)
		testSum[level](t)
		testSort[level](t)
		return
	}
	forShapes(t, func(t *testing.T) {
		for _, test := range []func(*testing.T){
			testEverything[level], testEverything[uint8], testEverything[int16], testEverything[uint16],
			testEverything[int32], testEverything[uint32], testEverything[int], testEverything[uint64],
			testEverything[float32], testEverything[float64],
		} {
			test(t)
		}
	})
}
