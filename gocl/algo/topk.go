package algo

func (j *job) topRows(width, k int, values, indices, src operand) { j.refuse("not yet") }
