"""A small, made-up checkout in the layout and style of the core specification."""

BOOK = """= A made-up core

== Introduction

[source]
----
int not_api(int x);
----

== SYCL programming interface

include::chapters/interface.adoc[]

== SYCL extensions

[source]
----
namespace sycl::ext::acme { class fancy {}; }
----

[appendix]
== OpenCL backend specification

[source,role=synopsis]
----
namespace sycl::opencl { bool is_shared(const crate& c); }
----

[appendix]
== Optional extensions

include::extensions/sycl_khr_lids.adoc[leveloffset=2]
"""

INTERFACE = """=== Shared members

Each of the following classes: [code]#crate# and [code]#shelf# can be compared.

[source]
----
namespace sycl {
class T {
 public:
  friend bool operator==(const T& a, const T& b);
};
}
----

[options="header",separator="@"]
|====
@ Hidden friend function @ Description
a@
[source]
----
bool operator==(const T& a, const T& b)
----
a@ Compares the two.
a@
[source]
----
T(const T& other)
----
a@ Copies it.
|====

=== Crate class

==== Interface

[source]
----
include::{header_dir}/crate.h[lines=2..-1]
----

[source]
----
include::{code_dir}/use.cpp[]
----

==== Members

.[apidef]#crate::weight#
[source,role=synopsis]
----
int weight() const noexcept
----

_Returns:_ What it weighs.

'''

[options="header",separator="@"]
|====
@ Function @ Description
a@
[source]
----
crate operatorOP(const crate& a, const crate& b)
----
a@ _Constraints:_

* The crates are closed, and
* If [code]#OP# is [code]#%#, the crates are full.

Constructs a crate from the two.

Where [code]#OP# is: [code]#pass:[+]#, [code]#%#.
a@
[source]
----
template <typename... Things> void fill(Things&&... things)
----
a@ Puts things in.
a@
[source]
----
int mass() const
----
a@ Deprecated in this revision. Use [code]#weight#.
a@
[source]
----
long weight(int unit) const
----
a@ Is about an overload that is gone.
|====

==== Example

[source]
----
namespace sycl { class my_crate {}; }
----

=== Math functions

[options="header",separator="@"]
|====
@ Generic type name @ Description
a@
[source]
----
genfloat
----
a@ [code]#float#, [code]#float{n}#, [code]#half#
a@
[source]
----
genint
----
a@ [code]#int#, [code]#int{n}#
|====

These functions are defined in the namespace [code]#sycl::native#.

[options="header",separator="@"]
|====
@ Function @ Description
a@
[source]
----
genfloat scale(genfloat x, genint n)
----
a@ Scales it.
|====
"""

HEADER = """// A first line that the include leaves out: int stray();
namespace sycl {
class crate {
 public:
  crate() = delete;
  int weight() const noexcept;
  int mass() const;
  template <typename... Rest> void fill(const Rest&... rest);
  __unspecified__ lid() const;

  // OP is: +, %
  friend crate operatorOP(const crate& a, const crate& b);
};
template <typename T, int N> class shelf {
 public:
  shelf<T, 1>(T* first);
};
namespace info::device {
struct platform { using return_type = platform; };
}
}
"""

APPENDIX = """= sycl_khr_lids

== Feature test macro

An implementation must predefine the macro [code]#SYCL_KHR_LIDS# to 1.

== Lids

[source,role=synopsis]
----
include::{header_dir}/lid.h[]
----
"""


def write_checkout(folder, revision=7, header=HEADER):
    """Give the path of its book."""
    files = {
        "sycl_version.txt": f"SYCLVERSION=2020\nSYCLREVISION={revision}\n",
        "adoc/syclbase.adoc": BOOK,
        "adoc/chapters/interface.adoc": INTERFACE,
        "adoc/headers/crate.h": header,
        "adoc/headers/lid.h": "namespace sycl::khr { class lid {}; }\n",
        "adoc/code/use.cpp": "namespace sycl { class sample {}; }\n",
        "adoc/extensions/sycl_khr_lids.adoc": APPENDIX,
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder / "adoc/syclbase.adoc"
