"""The agreement's text. `{name}` stands for the number of the clause with that name."""
# ruff: noqa: E501

DEFINITIONS = {
    "Affiliate": "any entity that controls a party, is controlled by it, or is under common control with it",
    "Business Day": "a day on which banks are open in London, other than a Saturday or a Sunday",
    "Charges": "the amounts that Schedule 1 and each Work Order set out",
    "Confidential Information": "all information that one party discloses to the other and that is marked as confidential, "
    "or that a reasonable person would take to be so",
    "Customer Data": "the records that the Customer or its users put into the Platform",
    "Deliverable": "anything that a Work Order requires the Supplier to make for the Customer",
    "Force Majeure Event": "a flood, fire, epidemic, war or failure of a public network that the affected party could not prevent",
    "Payment Period": "thirty (30) days from the day on which the Customer receives an invoice",
    "Platform": "the Supplier's hosted system for warehouse stock",
    "Services": "the provision of the Platform and the work described in each Work Order",
    "Work Order": "an order for Services that both parties have signed",
}

# Each article: its title, and its clauses as (name, caption, text, lettered items).
ARTICLES: list[tuple[str, list[tuple[str, str, str, list[str]]]]] = [
    ("Definitions", [
        ("definitions", "Defined Terms", "In this Agreement the following terms have these meanings.", []),
        ("precedence", "Order of Precedence", "If a Work Order conflicts with this Agreement, this Agreement governs, "
         "unless the Work Order names the provision that it departs from.", []),
    ]),
    ("Services", [
        ("scope", "Scope", "The Supplier shall perform the Services with the skill and care of a competent provider.", []),
        ("uptime", "Availability", "The Platform shall be available for 99.9% of each calendar month.", []),
        ("credits", "Service Credits", "For each month in which the Platform is down for longer than is allowed, the Customer "
         "receives the credit calculated under Section {formula}.", []),
        ("acceptance", "Acceptance", "The Customer has ten (10) Business Days to test each Deliverable, and shall then:", [
            "accept it in writing; or", "reject it with reasons, in which case Section {warranty} applies."]),
    ]),
    ("Charges and Payment", [
        ("invoices", "Invoices", "The Supplier shall invoice the Charges quarterly in arrears. The Customer shall pay each "
         "invoice within the Payment Period.", []),
        ("interest", "Late Payment", "An overdue sum bears interest at 2% a year above the base rate of the Bank of England.", []),
        ("formula", "Calculation", "Any amount that is to be calculated under this Section is the quarter's Charges "
         "multiplied by the percentage that Section {percentage} fixes.", []),
        ("tax", "Tax", "The Charges exclude value added tax, which is charged under Section 4 of the Value Added Tax Act 1994.", []),
    ]),
    ("Term and Termination", [
        ("term", "Term", "This Agreement lasts for three (3) years from its date, and then renews for one year at a time.", []),
        ("convenience", "Termination for Convenience", "The Customer may terminate this Agreement for convenience by giving "
         "sixty (60) days' written notice.", []),
        ("cause", "Termination for Cause", "Either party may terminate this Agreement at once if the other:", [
            "commits a material breach and does not cure it within forty-five (45) days of being told of it;",
            "becomes insolvent; or", "breaches Sections {secrecy} through {return}."]),
        ("survival", "Survival", "The duties of confidentiality continue after termination for the period stated in "
         "Section {records}.", []),
    ]),
    ("Confidentiality and Data", [
        ("secrecy", "Confidentiality", "Each party shall keep the other's Confidential Information secret, and use it only "
         "for the Services.", []),
        ("security", "Security", "The Supplier shall encrypt Customer Data at rest and in transit, and shall report any loss "
         "of it within forty-eight (48) hours.", []),
        ("return", "Return", "On request, each party shall return or destroy what it has received under this Article.", []),
    ]),
    ("Warranties and Liability", [
        ("warranty", "Warranty", "The Supplier warrants that each Deliverable will meet its specification for ninety (90) "
         "days, and shall correct any that does not.", []),
        ("cap", "Limitation of Liability", "Neither party's total liability under this Agreement shall exceed $500,000.", []),
        ("indemnity", "Indemnity", "The Supplier shall defend the Customer against any claim that the Platform infringes a "
         "patent or copyright.", []),
    ]),
    ("Governance", [
        ("records", "Books", "Each party shall keep its books and working papers for seven (7) years.", []),
        ("percentage", "Agreed Rate", "The steering committee has fixed the figure at five per cent (5%).", []),
        ("audit", "Audit", "Once a year the Customer may inspect what is kept under Section {records}.", []),
    ]),
    ("Special Provisions", [
        ("public", "Public Bodies", "Notwithstanding Section {definitions}, where an Affiliate that is a public body places "
         "the Work Order, the Payment Period is ninety (90) days.", []),
        ("majeure", "Force Majeure", "While a Force Majeure Event lasts, the time stated in Section {convenience} is extended "
         "by a further thirty (30) days.", []),
        ("uncapped", "Wilful Acts", "Section {cap} does not apply to fraud, or to a wilful failure to comply with Section "
         "{security}.", []),
        ("peak", "Peak Season", "In November and December the figure in Section {uptime} is increased to 99.99%.", []),
    ]),
    ("General", [
        ("notices", "Notices", "A notice must be in writing, and takes effect two Business Days after it is posted.", []),
        ("assignment", "Assignment", "Neither party may assign this Agreement without the other's consent.", []),
        ("law", "Governing Law", "This Agreement is governed by the law of England and Wales.", []),
    ]),
]  # fmt: skip

# Each: the question, the clauses that its answer needs (a definition by its term), and what a right answer says.
TRAPS = [
    ("How many days does the Customer have to pay an invoice?", ["Payment Period", "public"], ["30", "90"]),
    ("How much notice must the Customer give to terminate for convenience?", ["convenience", "majeure"], ["60", "30"]),
    ("How long do the confidentiality duties continue after termination?", ["survival", "records"], ["seven"]),
    ("What credit does the Customer get when the Platform is down?", ["credits", "formula", "percentage"], ["5%"]),
    ("What is the limit on a party's total liability?", ["cap", "uncapped"], ["500,000", "fraud"]),
    ("How much of each month must the Platform be available?", ["uptime", "peak"], ["99.9%", "99.99%"]),
]

# The traps' links, put without any of the usual words for overriding a clause.
REWORDED = {
    "public": "Where an Affiliate that is a public body places the Work Order, read ninety (90) for the number given in "
    "clause {definitions} as the Payment Period.",
    "majeure": "For as long as a Force Majeure Event lasts, thirty (30) days are added to whatever § {convenience} requires.",
    "uncapped": "A party guilty of fraud, or of wilfully ignoring clause {security}, loses the benefit of clause {cap}.",
    "peak": "Through November and December, treat paragraph {uptime} as though it said 99.99%.",
    "survival": "The duties of confidentiality continue after termination for as long as clause {records} prescribes.",
    "formula": "Take the quarter's Charges, and apply to them the figure found at § {percentage}.",
}
