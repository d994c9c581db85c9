"""The errors that Python raises and numba does not. `lowering` compiles these checks into a reader's code.

Those of arithmetic get an operation's operands and its result, all as floats.
"""

import math

import numpy as np

TOO_LARGE = "a whole number outgrew the 64 bits that it has in compiled code: use a float, or keep it small"


def division(operands: tuple, result: float) -> None:
    if operands[1] == 0:
        raise ZeroDivisionError("division by zero; if infinity is meant, write np.divide(a, b)")


def whole_power(operands: tuple, result: float) -> None:
    if operands[1] < 0:  # numba takes 2 ** -1 to be 0
        raise ValueError("in compiled code a negative power needs a float: write 2.0 ** -n, not 2 ** -n")
    if abs(operands[0]) ** operands[1] > 2.0**53:  # numba 0.61 works it out in floats
        raise OverflowError("in compiled code a whole power is exact only up to 2**53: use a float, or <<")


def float_power(operands: tuple, result: float) -> None:
    """One that overflows is left infinite, as a product is: diverging weights are worth seeing."""
    if (operands[0] == 0 and operands[1] < 0) or (math.isnan(result) and math.isfinite(sum(operands))):
        raise ValueError("this power has no real value")


def shift(operands: tuple, result: float) -> None:
    if operands[0] * 2.0 ** operands[1] != result:
        raise OverflowError(TOO_LARGE)


def conversion(operands: tuple, result: float) -> None:
    """For a float or an unsigned number that becomes a signed whole number."""
    for operand in operands:
        if math.isnan(operand):
            raise ValueError("cannot convert float NaN to integer")
        if abs(operand) >= 2.0**63:
            raise OverflowError(TOO_LARGE)


def math_range(operands: tuple, result: float) -> None:
    """The rule of Python's `math`: no NaN from numbers, and no infinity from finite ones."""
    if not math.isfinite(result):
        if result == math.inf and math.isfinite(sum(operands)):
            raise OverflowError("math range error")
        if math.isfinite(sum(operands)) or (math.isnan(result) and not math.isnan(sum(operands))):
            raise ValueError("math domain error")


def inversion(operands: tuple, result: float) -> None:
    raise TypeError("write `not` in place of ~, which makes -2 of Python's True and -1 of False")


def mask(array: np.ndarray, axis: int, index: np.ndarray) -> None:
    for i in range(index.ndim):
        if index.shape[i] != array.shape[axis + i]:
            raise IndexError("a boolean index is not as long as the array that it selects from")


def safe_operand(target: np.ndarray, operand: np.ndarray) -> np.ndarray:
    """For `target += operand`, where numba would read past the operand's end, or what it has just written."""
    for axis in range(1, operand.ndim + 1):
        if axis > target.ndim or operand.shape[-axis] not in (1, target.shape[-axis]):
            raise ValueError("an array was updated in place, as by +=, with one whose shape does not fit")
    reach = 0
    for length, stride in zip(target.shape + operand.shape, target.strides + operand.strides):  # noqa: B905
        reach += length * abs(stride)
    return operand.copy() if abs(np.int64(target.ctypes.data - operand.ctypes.data)) < reach else operand
