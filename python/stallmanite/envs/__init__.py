"""Training environments for every game, on its real rules. They need the extra `envs`.

`aec` and `parallel` are PettingZoo's, and `single` and `vector` are Gymnasium's.
"""

try:
    from ._many import Aec as aec
    from ._many import Parallel as parallel
    from ._one import Single as single
    from ._vector import Vector as vector
except ModuleNotFoundError as error:
    advice = f'the environments need {error.name}: run pip install "stallmanite[envs]"'
    raise ModuleNotFoundError(advice, name=error.name) from None

__all__ = ["aec", "parallel", "single", "vector"]
