title: Generalized Linear Models in Python
author: The authors of Generalized Linear Models in Python

# Pages come from chapters/ alone (see include_patterns). These only spare Sphinx a walk
# through large folders; `only_build_toc_files` would search all of .venv.
exclude_patterns: [".*", "**/.*", build, drafts, venv, "**/drafts"]

execute:
  execute_notebooks: "off" # pytest proves the stored outputs

parse:
  myst_enable_extensions: [dollarmath] # nothing that JupyterLab cannot render

latex:
  use_jupyterbook_latex: false

sphinx:
  config:
    # Replaces Jupyter Book's list, to leave out the scripts that the book does not use.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx_book_theme
      - sphinx_comments # idle, but Jupyter Book always passes it a setting
      - sphinx_copybutton
      - sphinx_external_toc
      - glmlib.book
    include_patterns: ["chapters/**"]
    language: en

    html_math_renderer: mathml
    myst_dmath_double_inline: true
    myst_heading_anchors: 3
    myst_update_mathjax: false
    nb_code_prompt_hide: Hide the code
    nb_code_prompt_show: Show the code
    nb_merge_streams: true

    autodoc_preserve_defaults: true
    autodoc_typehints: none
    default_role: literal
    napoleon_google_docstring: false
    napoleon_use_keyword: false
    napoleon_use_param: false
    napoleon_use_rtype: false
    nitpick_ignore_regex: [["py:exc", ".*"]] # ValueError and the like have no page here
    toc_object_entries: false # each has a heading, for links to name

    html_domain_indices: false
    html_use_index: false
    html_theme_options:
      # Your fork's address turns on the Binder and Colab buttons, and the notebooks'
      # install cell. A hub's address adds a third button.
      repository_url: ""
      launch_buttons: { jupyterhub_url: "" }

      footer_content_items: [colophon.html]
      home_page_in_toc: true
      navbar_persistent: [] # or there are two search boxes
      pygments_dark_style: github-dark
      pygments_light_style: github-light-high-contrast
      search_bar_text: Search this book
      show_toc_level: 1
      use_download_button: true
      use_fullscreen_button: false
