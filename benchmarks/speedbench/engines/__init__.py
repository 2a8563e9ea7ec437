"""What runs inside the workers. An engine that takes part in a race has these methods:

    batchings()             the batchings to try
    warm_up()
    run(batching, offset)   one timed `Pass`; an engine that samples does so at `offset`, in [0, 1)
    describe()              figures for the report
    take_gpu_peak()         megabytes since the last call

One that generates also has `single()`, a `Pass` over the graph of the median size.
"""
