"""The symbols that the oracles' theorems share."""

from adaproof.bounds.symbols import local

scale = local("scale")  # of Laplace noise, or of the exponential mechanism
sigma = local("sigma")  # the standard deviation of Gaussian noise
threshold = local("threshold", "nonnegative")
updates = local("updates", "count")  # how often the sparse vector may say yes
error_range = local("error_range", "nonnegative")  # what a halt is charged

# The good event at level u fails with probability at most some multiple of exp(-u).
u = local("u")
t = local("t")  # a size of error, in a tail bound
level = local("level")  # a level whose good event rules out a halt
error = local("error", "nonnegative")  # the largest error of the answers, on the good event at u

lipschitz = local("lipschitz")
radius = local("radius")  # the farthest that a parameter lies from the starting point
diameter = local("diameter")
strong_convexity = local("strong_convexity")
step_size = local("step_size")
