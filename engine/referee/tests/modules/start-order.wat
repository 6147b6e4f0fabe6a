;; plays: no turn is lost, because the start function runs once, then _initialize
(module (memory (export "memory") 1) (global $n (mut i32) (i32.const 1))
  (func $start (global.set $n (i32.add (global.get $n) (i32.const 1)))) (start $start)
  (func (export "_initialize") (global.set $n (i32.mul (global.get $n) (i32.const 10))))
  (func (export "IaMain") (if (i32.ne (global.get $n) (i32.const 20)) (then unreachable))))
