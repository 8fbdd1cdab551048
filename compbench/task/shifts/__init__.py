"""Level 4: a queue of cases, in a company that goes on living while they are worked."""
