galley_program(toy-worker main.cpp galley_worker)
