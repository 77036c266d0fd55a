twincheck::benches!(own_problem::problem());
