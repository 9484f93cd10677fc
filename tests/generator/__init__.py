"""A seeded generator of assembly programs whose call chains are known.

program.py makes a program from functions (function.py), which have a frame
(frames*.py) and a body (statements.py, escapes.py). They write to a Code
(code.py, riscv64.py, s390x.py), where each instruction keeps its unwind rules
(rules.py) and what it does to the chain. batch.py builds many programs into
one task, chains.py works out their chains, and check.py compares.
"""
