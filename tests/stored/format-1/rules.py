def first_best(X, u):
    return max(u, key=u.get) in X
