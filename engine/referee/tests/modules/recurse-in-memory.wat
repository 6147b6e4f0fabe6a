;; stack: every turn is lost, when the stack that compilers keep in memory runs out
(module (memory (export "memory") 2) (global $top (mut i32) (i32.const 65536))
  (func $f (export "IaMain")
    (global.set $top (i32.sub (global.get $top) (i32.const 4000)))
    (i32.store (global.get $top) (i32.const 1))
    (call $f)))
