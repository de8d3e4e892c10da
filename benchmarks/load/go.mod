module onefold/load

go 1.22
