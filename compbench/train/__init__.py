"""Reinforcement learning on the grader's verdict: pools of instances, and adapters for trainers."""
