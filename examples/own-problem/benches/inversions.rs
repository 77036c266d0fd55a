twincheck::benches!(own_problem::problem(), own_problem::fenwick::problem());
