# A careful rollout without jetfleet: the first board builds the engine and tries it, and the others copy it.
# A board whose application fails gets its earlier files back, and the play ends.
- hosts: all
  gather_facts: false
  serial: "{{ [1, '100%'] if model is defined else '100%' }}"
  any_errors_fatal: true
  vars:
    folder: "{{ root }}/home/jetson/jetfleet/engines"
    app: "{{ apps[root] }}"
    is_first: "{{ inventory_hostname == ansible_play_hosts_all[0] }}"
  tasks:
    - name: Copy the model or the engine, and the labels
      ansible.builtin.copy:
        src: "{{ item.src }}"
        dest: "{{ folder }}/{{ item.dest }}"
      loop:
        - { src: "{{ model if is_first else fetched }}", dest: "{{ 'new.onnx' if is_first else 'new.engine' }}" }
        - { src: "{{ labels }}", dest: new.txt }
      when: model is defined
    - name: Stop the application, build or test the engine, and install it
      ansible.builtin.shell: |
        {{ app.stop_command }}
        cd {{ folder }}
        {% if model is not defined %}
        cp old.engine new.engine; cp old.txt new.txt
        {% endif %}
        {% if model is defined and is_first %}
        {{ root }}/usr/src/tensorrt/bin/trtexec --onnx=new.onnx --saveEngine=new.engine --fp16 || exit 1
        {% else %}
        {{ root }}/usr/src/tensorrt/bin/trtexec --loadEngine=new.engine || exit 1
        {% endif %}
        mv net.engine old.engine; mv labels.txt old.txt; mv new.engine net.engine; mv new.txt labels.txt
    - block:
        - name: Start the application and wait for its health
          ansible.builtin.shell: |
            ( {{ app.start_command }} ) > /dev/null 2>&1
            end=$((${EPOCHREALTIME/./} + {{ app.health_timeout_s }}000000))
            until {{ app.health_command }}; do [ ${EPOCHREALTIME/./} -lt $end ] || exit 1; sleep 0.05; done
          args: { executable: /bin/bash }
      rescue:
        - name: Go back
          ansible.builtin.shell: |
            cd {{ folder }}; cp old.engine net.engine; cp old.txt labels.txt
            ( {{ app.start_command }} ) > /dev/null 2>&1
            until {{ app.health_command }}; do sleep 0.05; done
        - ansible.builtin.fail:
    - name: Fetch the engine for the other boards
      ansible.builtin.fetch: { src: "{{ folder }}/net.engine", dest: "{{ fetched }}", flat: true }
      when: is_first and model is defined
