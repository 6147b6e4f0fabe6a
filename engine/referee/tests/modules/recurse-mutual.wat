;; stack: every turn is lost, though the recursion goes through a table
(module (memory (export "memory") 1) (table funcref (elem $ping))
  (func $ping (export "IaMain") (call $pong)) (func $pong (call_indirect (i32.const 0))))
