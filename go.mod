module github.com/gocl/gocl

go 1.27
