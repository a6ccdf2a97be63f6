"""One sample for each code language.

Each defines `total`, with a doc comment, a string of several lines where the language has those, and a
caller. All strings say `total` too, so that a rename has something to leave alone.
"""

from textwrap import dedent

_SCRIPT = """
    export class Cart {
      /** Adds up. */
      total(n) {
        const note = `total
          kept`;
        return n + note.length;
      }

      checkout() {
        return this.total(1);
      }
    }
"""
_SAMPLES = {
    "a.py": '''
        class Cart:
            # Adds up.
            @traced
            def total(self, n):
                note = """total
                  kept"""
                return n + len(note)

            def checkout(self):
                return self.total(1)
    ''',
    "a.js": _SCRIPT,
    "a.ts": _SCRIPT,
    "a.tsx": _SCRIPT,
    "a.vue": f"\n    <script>{_SCRIPT}    </script>\n",
    "a.svelte": f"\n    <script>{_SCRIPT}    </script>\n",
    "a.go": """
        package cart

        // Adds up.
        func total(n int) int {
        \tnote := `total
        \t  kept`
        \treturn n + len(note)
        }

        func checkout() int {
        \treturn total(1)
        }
    """,
    "a.rs": """
        struct Cart;

        impl Cart {
            /// Adds up.
            #[inline]
            fn total(&self, n: usize) -> usize {
                let note = "total
                  kept";
                n + note.len()
            }

            fn checkout(&self) -> usize {
                self.total(1)
            }
        }
    """,
    "A.java": '''
        class Cart {
            /** Adds up. */
            @Traced
            int total(int n) {
                String note = """
                  total
                  kept""";
                return n + note.length();
            }

            int checkout() {
                return total(1);
            }
        }
    ''',
    "A.cs": """
        class Cart
        {
            /// Adds up.
            [Traced]
            int total(int n)
            {
                var note = @"total
                  kept";
                return n + note.Length;
            }

            int checkout()
            {
                return total(1);
            }
        }
    """,
    "a.c": """
        /* Adds up. */
        int total(int n) {
        #ifdef LOUD
            puts("total");
        #endif
            return n;
        }

        int checkout(void) {
            return total(1);
        }
    """,
    "a.cpp": """
        class Cart {
            // Adds up.
            int total(int n) {
                auto note = R"(total
                  kept)";
                return n + size(note);
            }

            int checkout() {
                return total(1);
            }
        };
    """,
    "a.rb": """
        class Cart
          # Adds up.
          def total(n)
            note = <<-TEXT
              total
              kept
            TEXT
            n + note.size
          end

          def checkout
            total(1)
          end
        end
    """,
    "a.php": """
        <?php
        class Cart {
            /** Adds up. */
            #[Traced]
            function total($n) {
                $note = <<<TEXT
                  total
                  kept
                TEXT;
                return $n + strlen($note);
            }

            function checkout() {
                return $this->total(1);
            }
        }
    """,
    "a.ex": """
        defmodule Cart do
          # Adds up.
          def total(n) do
            note = "total
              kept"
            n + byte_size(note)
          end

          def checkout do
            total(1)
          end
        end
    """,
    "a.lua": """
        do
          -- Adds up.
          local function total(n)
            local note = [[total
              kept]]
            return n + #note
          end

          local function checkout()
            return total(1)
          end
        end
    """,
    "a.pl": """
        package Cart {
            # Adds up.
            sub total {
                my $note = "total
                  kept";
                return length $note;
            }

            sub checkout {
                return total(1);
            }
        }
    """,
    "a.sh": """
        if true; then
          # Adds up.
          total() {
            echo "total
              kept"
          }

          checkout() {
            total 1
          }
        fi
    """,
    "a.kt": '''
        class Cart {
            /** Adds up. */
            @Traced
            fun total(n: Int): Int {
                val note = """total
                  kept"""
                return n + note.length
            }

            fun checkout(): Int {
                return total(1)
            }
        }
    ''',
    "a.scala": '''
        class Cart {
          /** Adds up. */
          @traced
          def total(n: Int): Int = {
            val note = """total
              kept"""
            n + note.length
          }

          def checkout(): Int = {
            total(1)
          }
        }
    ''',
    "a.swift": '''
        class Cart {
            /// Adds up.
            @discardableResult
            func total(_ n: Int) -> Int {
                let note = """
                  total
                  kept
                  """
                return n + note.count
            }

            func checkout() -> Int {
                return total(1)
            }
        }
    ''',
    "a.dart": '''
        class Cart {
          /// Adds up.
          @traced
          int total(int n) {
            final note = """total
              kept""";
            return n + note.length;
          }

          int checkout() {
            return total(1);
          }
        }
    ''',
    "a.m": """
        #import "cart.h"

        @implementation Cart

        /// Adds up.
        - (int)total:(int)n {
            NSString *note = @"total";
            return n + note.length;
        }

        - (int)checkout {
            return [self total:1];
        }

        @end
    """,
    "a.R": """
        # Adds up.
        total <- function(n) {
          note <- "total
            kept"
          n + nchar(note)
        }

        checkout <- function() {
          total(1)
        }
    """,
    "a.groovy": '''
        class Cart {
            /** Adds up. */
            @Traced
            int total(int n) {
                def note = """total
                  kept"""
                n + note.size()
            }

            int checkout() {
                total(1)
            }
        }
    ''',
    "a.zig": """
        /// Adds up.
        fn total(n: usize) usize {
            const note = "total";
            return n + note.len;
        }

        pub fn checkout() usize {
            return total(1);
        }
    """,
    "a.sol": """
        contract Cart {
            /// Adds up.
            function total(uint n) internal pure returns (uint) {
                string memory note = "total";
                return n + bytes(note).length;
            }

            function checkout() public pure returns (uint) {
                return total(1);
            }
        }
    """,
}
_SAMPLES["a.cu"] = _SAMPLES["a.cpp"]
SAMPLES = {path: dedent(text).lstrip("\n").encode() for path, text in _SAMPLES.items()}

# Files as people save them.
SAVINGS = {
    "plain": lambda data: data,
    "crlf and bom": lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
    "mixed line ends": lambda data: data.replace(b"\n", b"\r\n", 1),
    "no final newline": lambda data: data.rstrip(),
    "stray bytes": lambda data: data.replace(b"Adds up", b"\xc3\x84dds \xe9p").replace(b"kept", b"\xc3\xa4k\xe9pt"),
    "not ascii": lambda data: data.replace(b"Adds up", "Zählt 数".encode()).replace(b"kept", "\\\\n é".encode()),
}
