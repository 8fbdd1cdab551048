# For actor_rollout_ref.rollout.agent.agent_loop_config_path. docs/rl.md has the other settings.
- name: compbench
  _target_: compbench.train.verl.AgentLoop
