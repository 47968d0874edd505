def test_summary(agrees):
    agrees("summary", [[1, 2, 6], []])


def test_tally(student, agrees):
    tally = student.Tally()
    agrees("add", [2, 5], on=tally)
    agrees("counts", on=tally)
