mod problems;

twincheck::tests!(inversions: problems::inversions(), fenwick: problems::fenwick());
