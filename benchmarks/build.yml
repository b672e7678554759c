# What a lab does without jetfleet: every board builds every model. trtexec also runs what it has built.
- hosts: all
  gather_facts: false
  strategy: free
  vars:
    home: "{{ root }}/home/jetson"
  tasks:
    - name: Copy the models
      ansible.builtin.copy:
        src: "{{ item }}"
        dest: "{{ home }}/"
      loop: "{{ models }}"
    - name: Build them
      ansible.builtin.command:
        chdir: "{{ home }}"
        argv:
          - "{{ root }}/usr/src/tensorrt/bin/trtexec"
          - "--onnx={{ item | basename }}"
          - "--saveEngine={{ item | basename }}.engine"
          - --fp16
        creates: "{{ item | basename }}.engine"
      loop: "{{ models }}"
